description: ADS-B and other Mode S replies of aircraft
parent: ook
bands: [[1089M, 1091M]]
decoder: dump1090 or readsb
bandwidth: [300k, 8M]
duration: [2e-5, 1e9]  # replies may follow each other closely
burst_lengths: [64e-6, 120e-6]
lowest_rate: 1.9M
hangover: 0
tried_on_air: true
colour: '#ff80ab'
