# gpubench run examples/make
#
# One make build, and tests that depend on it.
build:
  build:
    cflags: -O2 -Wall
    make:
      args: [OUT=@BUILDPATH@]

.roman: &roman
  program: roman
  depends_on: [build]

year:
  run:
    <<: *roman
    iterate:
      program:
        number: {values: 1994, subtitle: ''}
  validate:
    match:
      numeral: {expr: '^MCMXCIV$'}

out_of_range:
  run:
    <<: *roman
    iterate:
      program:
        number: {values: [0, 4000], subtitle: ''}
  validate:
    expect_exit: 2
    match:
      usage: {expr: '^usage:'}
