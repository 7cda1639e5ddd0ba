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
evidence:  # the advertising address; a connection's own is random, and is left to the network
  - {symbol_rates: [1M, 2M], sync: ['01101011011111011001000101110001']}
colour: '#69f0ae'
