# Makes 20 million allocations: parses requests, and keeps the latest of each of 5,000 users.
srand 1;
my %sessions;
for my $number (1 .. 1_311_500) {
    my $user = "user" . int rand 5000;
    my $query = join "&", map { "key$_=" . "v" x rand 60 } 1 .. 1 + rand 4;
    $sessions{$user} = { number => $number, fields => { map { split /=/, $_, 2 } split /&/, $query } };
}
