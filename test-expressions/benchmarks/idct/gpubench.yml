idct:
  build: {files: [main.c, idct.c]}
  run:
    cases:
      generate:
        count: 100000
        seed: 1
        args:
          - {from: 1, to: 4294967295}   # seed
          - {from: 1, to: 31}           # quantiser scale
          - {from: 1, to: 40}           # coded coefficients
          - {from: 0, to: 255}          # mean brightness
  validate:
    strict_device: true
    reference: {files: [main.c, reference.c]}
