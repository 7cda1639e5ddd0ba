description: Zigbee, Thread and other IEEE 802.15.4 at 2.4 GHz
parent: fsk
bands: [[2405M, 2480M]]
decoder: gr-ieee802-15-4
bandwidth: [1M, 3M]
duration: [2.5e-4, 0.02]
lowest_rate: 1.9M
symbol_rates: [2M]
hangover: 0
tried_on_air: true
evidence:  # the chips of symbols 0 to 7 read as MSK, of which 8 to 15 are the inverses
  - symbol_rates: [2M]
    sync: ['1100000011101111010111001101100', '1001110000001110111101011100110',
           '1101100111000000111011110101110', '1100110110011100000011101111010',
           '0101110011011001110000001110111', '1111010111001101100111000000111',
           '1110111101011100110110011100000', '0000111011110101110011011001110']
    period: 32
    spreading: true
colour: '#fff176'
