# Prints 55 MB in the layout of DTrace's `@[ustack()] = count()`, the same on every machine.
use strict; use warnings;
my $s = 20240229;                                   # own generator: same on every perl
sub rnd { $s = $s * 48271 % 2147483647; $s / 2147483647 }
sub pick { $_[int(rnd() * @_)] }
my @noun = qw(row page lock trx index table buf log query item field join sort hash tree
              cursor record heap cache file packet plan range key column view);
my @verb = qw(get set find insert update read write open close alloc free parse exec
              optimize search flush commit prepare copy compare next init check);
my @args = ('()', '(THD*)', '(THD*, TABLE*, bool)', '(char const*, unsigned long)',
            '(std::vector<Item*, std::allocator<Item*> > const&)', '(unsigned char*) const');
my @libc = map "libc.so.1`$_", qw(memcpy memset memcmp strlen malloc free mutex_lock
                                  mutex_unlock __read __write __pread __lwp_park);
my ($layers, $width) = (60, 150);
my (@name, @calls);
for my $f (0 .. $layers * $width - 1) {
  my $mod = pick(('mysqld') x 6, 'ha_innodb.so', 'ha_innodb.so', 'libssl.so.3', 'libz.so.1');
  $name[$f] = "$mod`" . (rnd() < .45
    ? ucfirst(pick(@noun)) . '_' . pick(@noun) . '::' . pick(@verb) . '_' . pick(@noun) . pick(@args)
    : join '_', pick(@noun), pick(@verb), pick(@noun));
  my $l = int($f / $width);
  next if $l >= $layers - 3;
  push @{$calls[$f]}, [($l + 1 + int(rnd() * 2)) * $width + int(rnd() * $width), 8 + int(rnd() * 3000)]
    for 0 .. int(rnd() * 4);
}
my $in = ' ' x 14;
my @root = ('libc.so.1`_lwp_start', 'libc.so.1`_thrp_setup+0x8a', 'mysqld`handle_connection+0x1f4');
my (%count, $bytes);
while (($bytes // 0) < 55e6) {
  my @st = @root;
  my $f = int(rnd() ** 3 * 12);
  my $depth = 4 + int((rnd() + rnd()) * 19);
  while ($depth-- > 0 && $calls[$f]) {
    my $c = $calls[$f][int(rnd() ** 5 * @{$calls[$f]})];       # one hot callee, a long tail
    push @st, (sprintf '%s+0x%x', $name[$f], $c->[1]) x (rnd() < .004 ? 2 + int(rnd() * 12) : 1);
    $f = $c->[0];
  }
  push @st, sprintf '%s+0x%x', $name[$f], 4 * int(rnd() * 6);
  my $r = rnd();
  if    ($r < .25) { push @st, sprintf '%s+0x%x', pick(@libc), 4 * int(rnd() * 4) }
  elsif ($r < .26) { push @st, sprintf '0xfffffd7f%08x', 0xfe000000 + 16 * int(rnd() * 400) }
  my $text = join '', map "$in$_\n", reverse @st;
  $bytes += length($text) + 19 unless $count{$text};
  $count{$text} += int(1 / (rnd() + .0005) ** .9) || 1;
}
printf "%3s %6s %32s\n%3d %6d %32s \n\n", 'CPU', 'ID', 'FUNCTION:NAME', 0, 64091, ':tick-60s';
printf "\n%s%17d\n", $_, $count{$_} for sort { $count{$a} <=> $count{$b} or $a cmp $b } keys %count;
