/* Vertical collision avoidance for one intruder. An example: do not fly with it. */
#ifndef ADVISORY_H
#define ADVISORY_H

enum advisory { CLEAR, TRAFFIC, LEVEL_OFF, CLIMB, DESCEND };
enum equipment { NO_ALTITUDE, REPORTS_ALTITUDE, COORDINATES };
enum intent { UNDECIDED, WILL_CLIMB, WILL_DESCEND };

/* Heights are in feet, and vertical rates in feet a minute. */
struct encounter {
    int altitude;
    int rate;
    int intruder_above;
    int intruder_rate;
    int range;   /* feet */
    int closing; /* feet a second */
    int terrain;
    int ceiling;
    int equipment;
    int intent;
    int track_quality; /* per cent */
    int previous;      /* the advisory of a second ago */
};

struct decision {
    enum advisory advisory;
    int rate;
};

struct decision decide(const struct encounter *e);

#endif
