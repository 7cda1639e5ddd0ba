description: POCSAG pagers
parent: fsk
bands: [[138M, 174M], [439M, 470M], [929M, 932M]]
decoder: multimon-ng
bandwidth: [3k, 25k]
duration: [0.02, 1e9]
needs_evidence: true
evidence:  # the sync and idle words
  - {symbol_rates: [512, 1200, 2400], sync: ['0x7CD215D8', '0x7A89C197'], period: 32}
colour: '#90caf9'
