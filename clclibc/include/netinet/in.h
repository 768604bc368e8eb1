#ifndef _NETINET_IN_H
#define _NETINET_IN_H 1

/* Byte order only: a program that uses sockets runs natively. */

#include <stdint.h>

#define htonl(value) __builtin_bswap32(value)
#define ntohl(value) __builtin_bswap32(value)
#define htons(value) __builtin_bswap16(value)
#define ntohs(value) __builtin_bswap16(value)

#endif
