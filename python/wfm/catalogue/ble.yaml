description: Bluetooth Low Energy at 1 and 2 MBd
parent: fsk
bands: [[2402M, 2480M]]
decoder: Sniffle or BTLE
bandwidth: [550k, 2.8M]
duration: [4e-5, 0.04]  # the longest coded packet takes 17 ms
lowest_rate: 1.5M
symbol_rates: [1M, 2M, 500k]  # the last is how the coded PHY measures
hangover: 0
tried_on_air: true
evidence:
  - {symbol_rates: [1M, 2M], place: [0, 40], sync: ['01101011011111011001000101110001']}  # the advertising address
  - {symbol_rates: [1M], place: [0, 40], sync: ['0x3C3C3C3C3C3C']}  # the coded PHY's preamble
  # A connection's address is random. Classic Bluetooth and the nRF24 have these rates with an index of 0.32.
  - {symbol_rates: [1M], deviation: [210k, 290k]}
  - {symbol_rates: [2M], deviation: [420k, 580k]}
colour: '#69f0ae'
