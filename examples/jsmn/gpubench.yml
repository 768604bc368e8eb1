# Third-party C as Debian ships it, on ten million JSON texts that are put together on the device.
# Some of the pieces are malformed.
summary:
  build: {files: [summary.c]}
  run:
    cases:
      generate:
        count: 10000000
        seed: 1
        stdin:
          join:
            - '{"id":'
            - {from: 0, to: 999999999999}
            - {values: [',"a":', ', "key" : ', ',"\u00e9":', ',"\n":', ',"":']}
            - &value
              values: ['true', 'null', '-1.5e3', '0', '"text"', '""', '"\""', '"\\"', '[]', '{}',
                       '[1,2]', '[[0]]', '{"b":false}', '{"c":[{}]}', '"\q"', 'nothing', '?']
            - ',"v":['
            - *value
            - {values: [']}', ']}', ' ] }', ',7]}', ',[]]}', '],"w":0}', ']', '}}']}
  validate:
    reference: {files: [reference.c]}
