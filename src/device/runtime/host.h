/* What the runtime needs from the host's C. */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long u64;
typedef signed char i8;
typedef short i16;
typedef int i32;
typedef long i64;
typedef float f32;
typedef double f64;

#define GLOBAL
#define INLINE static inline __attribute__((always_inline))
#define PRIMITIVE INLINE
#if IS_SMALL
#define FUNCTION INLINE
#else
#define FUNCTION static
#endif
#define SHARED_BODY static
#define ARENA_SPACE

/* A case that goes wrong jumps straight back to the loop over cases. */
typedef struct {
    u64 registers[64];
} Escape;
#define HAS_ESCAPE
int _setjmp(Escape *) __attribute__((returns_twice));
void _longjmp(Escape *, int) __attribute__((noreturn, cold));

/* A core has no threads to gather, so clang may undo what `passes/converge.rs` has routed. */
#define opaque(value) (value)

#define leading_zeros32(x) ((x) ? __builtin_clz(x) : 32)
#define leading_zeros64(x) ((x) ? __builtin_clzl(x) : 64)
#define trailing_zeros32(x) ((x) ? __builtin_ctz(x) : 32)
#define trailing_zeros64(x) ((x) ? __builtin_ctzl(x) : 64)
#define ones32(x) __builtin_popcount(x)
#define ones64(x) __builtin_popcountl(x)

#define bits_of_f32(x) __builtin_bit_cast(u32, (f32)(x))
#define bits_of_f64(x) __builtin_bit_cast(u64, (f64)(x))
#define f32_of_bits(x) __builtin_bit_cast(f32, (u32)(x))
#define f64_of_bits(x) __builtin_bit_cast(f64, (u64)(x))
#define MATH32(name) __builtin_##name##f
#define MATH64(name) __builtin_##name
/* These saturate, as the build has -fno-strict-float-cast-overflow. */
#define TO_I32(x) ((i32)(x))
#define TO_U32(x) ((u32)(x))
#define TO_I64(x) ((i64)(x))
#define TO_U64(x) ((u64)(x))
