altitude:
  build:
    files: [../../../examples/altitude/main.c, ../../../examples/altitude/advisory.c]
  run:
    cases:
      generate:
        count: 200000
        seed: 1
        args:
          - {from: 500, to: 41000}     # altitude
          - {from: -2000, to: 2000}    # vertical rate
          - {from: -900, to: 900}      # the intruder's height above us
          - {from: -2000, to: 2000}    # its vertical rate
          - {from: 0, to: 24000}       # range
          - {from: -100, to: 1400}     # closing speed
          - {from: 0, to: 4000}        # terrain
          - {from: 35000, to: 45000}   # ceiling
          - {from: 0, to: 2}           # the intruder's equipment
          - {from: 0, to: 2}           # its intent
          - {from: 0, to: 100}         # track quality
          - {from: 0, to: 4}           # previous advisory
  validate:
    strict_device: true
    reference: {files: [../../../examples/altitude/reference.c]}
