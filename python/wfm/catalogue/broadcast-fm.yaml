description: FM radio stations
parent: fm
bands: [[65.9M, 74M], [76M, 108M]]
decoder: Gqrx or SDR++, and redsea for RDS
passband: 200k
bandwidth: [8k, 280k]  # a silent station is little more than its carrier and pilot
duration: [0.01, 1e9]
lowest_rate: 90k
hangover: 0.02
report_interval: 1
evidence:
  - {tones: [19k]}  # the stereo pilot
colour: '#ffca28'
