// A small program to record under real Valgrind.
import { execFileSync, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import path from "node:path";

export const lacksValgrind = ["valgrind", "gcc"].some((program) => spawnSync(program, ["--version"]).error);

export const PROGRAM = `#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
volatile long total;
__attribute__((noinline)) void add_up(long count) {
  for (long i = 0; i < count; i++) total += i;
}
__attribute__((noinline)) void pair_up(long count) {
  for (long i = 0; i < count; i++)
    for (long j = 0; j < i; j++) total += j;
}
void *volatile kept;
int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  add_up(300000);
  pair_up(atol(mode));
  if (!strcmp(mode, "leak")) for (int i = 0; i < 999; i++) kept = malloc(1000);
  if (!strcmp(mode, "fork") && fork()) usleep(500000);
  if (!strcmp(mode, "crash")) *(volatile int *)kept = 1;
  if (!strcmp(mode, "echo")) printf("%s %c\\n", argv[2], getchar());
  if (!strcmp(mode, "wait")) puts("ready"), fflush(stdout), pause();
  return 0;
}
`;

/** Moves all lines down by one, and adds a costly call at line 18. */
export const EDITED = `// Edited.\n${PROGRAM.replace("  pair_up(atol", "  add_up(900000);\n  pair_up(atol")}`;

export function build(folder, text = PROGRAM) {
  writeFileSync(path.join(folder, "app.c"), text);
  execFileSync("gcc", ["-g", "-O2", "app.c", "-o", "app"], { cwd: folder });
}
