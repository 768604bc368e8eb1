/* Dates in UTC. Local time depends on the machine. */
#include "stdio/print.h"

#include <string.h>
#include <time.h>

enum {
    DAY = 86400,
    DAYS_IN_400_YEARS = 146097,
    EPOCH_YEAR = 1970,
    EPOCH_WEEKDAY = 4,
    BASE_YEAR = 1900
};

static const char weekdays[][10] = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                    "Thursday", "Friday", "Saturday"};
static const char months[][10] = {"January",   "February", "March",    "April",
                                  "May",       "June",     "July",     "August",
                                  "September", "October",  "November", "December"};

INLINE long floor_divide(long dividend, long divisor) {
    return dividend / divisor - (dividend % divisor < 0);
}

/* Days from the epoch to the first of a month, which may lie outside 0 to 11. Years are counted
   from March, so that a leap day comes last. */
OUT_OF_LINE static long days_before(long year, long month) {
    enum { DAYS_FROM_YEAR_0 = 719468 };
    long carried = floor_divide(month - 2, 12), from_march = month - 2 - 12 * carried;
    year += carried;
    long leap_days = floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
    return 365 * year + leap_days + (153 * from_march + 2) / 5 - DAYS_FROM_YEAR_0;
}

double difftime(time_t later, time_t earlier) {
    return later - earlier;
}

struct tm *gmtime_r(const time_t *time, struct tm *date) {
    long days = floor_divide(*time, DAY), month = 0;
    int second = *time - days * DAY;
    long year = EPOCH_YEAR + floor_divide(days * 400, DAYS_IN_400_YEARS) + 1;
    while (days_before(year, 0) > days)
        year--;
    while (days_before(year, month + 1) <= days)
        month++;
    if (year - BASE_YEAR != (int)(year - BASE_YEAR))
        __device_needs_native();
    *date = (struct tm){.tm_sec = second % 60,
                        .tm_min = second / 60 % 60,
                        .tm_hour = second / 3600,
                        .tm_mday = days - days_before(year, month) + 1,
                        .tm_mon = month,
                        .tm_year = year - BASE_YEAR,
                        .tm_wday = (days % 7 + 7 + EPOCH_WEEKDAY) % 7,
                        .tm_yday = days - days_before(year, 0),
                        .tm_zone = "GMT"};
    return date;
}

struct tm *gmtime(const time_t *time) {
    static struct tm date;
    return gmtime_r(time, &date);
}

time_t timegm(struct tm *date) {
    long days = days_before((long)date->tm_year + BASE_YEAR, date->tm_mon) + date->tm_mday - 1;
    time_t time = days * DAY + date->tm_hour * 3600L + date->tm_min * 60L + date->tm_sec;
    gmtime_r(&time, date);
    return time;
}

/* The conversions that stand for several others. */
INLINE const char *expansion_of(int conversion) {
    switch (conversion) {
    case 'c':
        return "%a %b %e %H:%M:%S %Y";
    case 'D':
    case 'x':
        return "%m/%d/%y";
    case 'F':
        return "%Y-%m-%d";
    case 'r':
        return "%I:%M:%S %p";
    case 'R':
        return "%H:%M";
    case 'T':
    case 'X':
        return "%H:%M:%S";
    }
    return NULL;
}

/* A name, cut to `width`, or else a number filled to it. */
struct part {
    const char *name;
    int number, width, fill;
};

INLINE struct part number_part(int number, int width) {
    return (struct part){NULL, number, width, '0'};
}

INLINE struct part name_part(const char *name, int width) {
    return (struct part){name, 0, width};
}

INLINE struct part part_of(const struct tm *date, int conversion) {
    int year = date->tm_year + BASE_YEAR, width = conversion & 32 ? 3 : -1;
    if ((conversion | 32) == 'a' && (unsigned)date->tm_wday < 7)
        return name_part(weekdays[date->tm_wday], width);
    if (((conversion | 32) == 'b' || conversion == 'h') && (unsigned)date->tm_mon < 12)
        return name_part(months[date->tm_mon], width);
    switch (conversion) {
    case 'C':
        return number_part(year / 100, 2);
    case 'd':
        return number_part(date->tm_mday, 2);
    case 'e':
        return (struct part){NULL, date->tm_mday, 2, ' '};
    case 'H':
        return number_part(date->tm_hour, 2);
    case 'I':
        return number_part((date->tm_hour + 11) % 12 + 1, 2);
    case 'j':
        return number_part(date->tm_yday + 1, 3);
    case 'm':
        return number_part(date->tm_mon + 1, 2);
    case 'M':
        return number_part(date->tm_min, 2);
    case 'n':
        return name_part("\n", 1);
    case 'p':
        return name_part(date->tm_hour < 12 ? "AM" : "PM", 2);
    case 'S':
        return number_part(date->tm_sec, 2);
    case 't':
        return name_part("\t", 1);
    case 'u':
        return number_part((date->tm_wday + 6) % 7 + 1, 1);
    case 'U':
        return number_part((date->tm_yday + 7 - date->tm_wday) / 7, 2);
    case 'w':
        return number_part(date->tm_wday, 1);
    case 'W':
        return number_part((date->tm_yday + 7 - (date->tm_wday + 6) % 7) / 7, 2);
    case 'y':
        return number_part(year % 100, 2);
    case 'Y':
        return number_part(year, 1);
    case '%':
        return name_part("%", 1);
    }
    __device_needs_native();
}

size_t strftime(char *buffer, size_t size, const char *format, const struct tm *date) {
    if (date->tm_year < 1000 - BASE_YEAR || date->tm_year > 9999 - BASE_YEAR)
        __device_needs_native();
    FILE stream;
    __clc_string_open(&stream, buffer, size);
    size_t count = 0;
    for (const char *after_expansion = NULL; *format || after_expansion;) {
        int byte = *format++;
        if (!byte) {
            format = after_expansion;
            after_expansion = NULL;
        } else if (byte != '%') {
            count += __clc_print_byte(&stream, byte);
        } else if (expansion_of(*format)) {
            after_expansion = format + 1;
            format = expansion_of(*format);
        } else {
            struct part part = part_of(date, *format++);
            count += part.name ? __clc_print_string(&stream, part.name, 's', 0, 0, part.width)
                               : __clc_print_decimal32(&stream, __builtin_abs(part.number),
                                                       part.number < 0, part.fill, part.width);
        }
    }
    __clc_string_close(&stream);
    return count < size ? count : 0;
}

char *asctime(const struct tm *date) {
    static char text[26];
    if (!strftime(text, sizeof text, "%c\n", date))
        __device_needs_native();
    return text;
}
