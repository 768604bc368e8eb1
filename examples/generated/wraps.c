/* Unsigned arithmetic wraps around. TYPE comes from the command line. */
#include <stdio.h>

#define TEXT(name) #name
#define NAME(type) TEXT(type)

int main(void) {
    volatile unsigned TYPE largest = -1;
    if ((unsigned TYPE)(largest + 1) != 0)
        return 1;
    printf("unsigned %s wraps after %lu\n", NAME(TYPE), (unsigned long)largest);
    return 0;
}
