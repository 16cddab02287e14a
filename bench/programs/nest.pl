# Recursing through sort callbacks deepens perl's C stack.
my %h;
sub fill { my $k = shift; $h{$k} = [map { "v$_" x 3 } 1 .. 5]; delete $h{$k >> 1} unless $k % 3 }
sub nest { my ($d, $i) = @_; fill("$i$d"); my @x = sort { nest($d - 1, $i); 0 } 1, 2 if $d }
nest(7, $_) for 1 .. 2500;
