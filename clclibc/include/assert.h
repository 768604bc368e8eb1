/* No include guard: each inclusion follows NDEBUG anew. */
#include <features.h>

__CLC_NORETURN void __clc_assertion_failed(void);

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) ((condition) ? (void)0 : __clc_assertion_failed())
#endif

#if defined __CLC_C11 && !defined static_assert
#define static_assert _Static_assert
#endif
