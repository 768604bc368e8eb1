#ifndef ROMAN_H
#define ROMAN_H

/* Writes a number from 1 to 3999 in Roman numerals. */
void to_roman(int number, char numeral[static 16]);

#endif
