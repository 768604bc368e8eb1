#ifndef _SYS_CDEFS_H
#define _SYS_CDEFS_H 1

#define __BEGIN_DECLS
#define __END_DECLS
#define __THROW
#define __P(parameters) parameters
#define __CONCAT(left, right) left##right
#define __STRING(text) #text
#define __nonnull(parameters)
#define __wur

#endif
