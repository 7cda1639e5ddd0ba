description: ADS-B and other Mode S replies of aircraft
parent: ook
bands: [[1089M, 1091M]]
decoder: dump1090 or readsb
decoder_rate: 2M
bandwidth: [600k, 8M]
duration: [2e-5, 1e9]  # replies may follow each other closely
burst_lengths: [64e-6, 120e-6]
lowest_rate: 1.9M
hangover: 0
tried_on_air: true
colour: '#ff80ab'
evidence:  # the preamble, and the formats 17, 11, 4 or 5, and 20 or 21, in chips
  - symbol_rates: [2M]
    demodulate: amplitude
    place: [-6, 10]
    sync: ['10100001010000001001010110', '10100001010000000110011010', '101000010100000001011001',
           '101000010100000010011001']
