description: NXDN two-way radio
parent: fsk
bands: [[136M, 174M], [400M, 520M]]
decoder: DSD-FME
bandwidth: [1.5k, 16k]
duration: [0.08, 1e9]
needs_evidence: true
tried_on_air: true
evidence:
  - {symbol_rates: [2400, 4800], levels: 4, sync: ['0xCDF59'], period: 192}
colour: '#80cbc4'
