description: Sigfox uplinks, at 100 or 600 Bd
parent: psk
bands: [[868M, 868.3M], [902M, 923.3M]]
decoder: renard
bandwidth: [40, 2.5k]
duration: [0.15, 3]
fewest_cycles: 105  # a frame has 112 bits or more
lowest_rate: 2k
symbol_rates: [100, 600]
hangover: 0.04
report_interval: 3
colour: '#80deea'
evidence:  # the preamble
  - {symbol_rates: [100, 600], demodulate: phase, differential: true, place: [-3, 6], sync: ['101010101010101010']}
