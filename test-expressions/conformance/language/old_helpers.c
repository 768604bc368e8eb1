/* Called from old.c, which has no prototypes for these. */
#include <stdio.h>

extern lines;

void report(longest, mark) char mark;
{ printf("%d lines, %d%c\n", lines, longest, mark); }

double scaled(value, factor)
float value;
{ return value * factor; }
