description: Classic Bluetooth
parent: fsk
bands: [[2402M, 2480M]]
decoder: Ubertooth or gr-bluetooth
bandwidth: [400k, 1.6M]
duration: [1e-4, 6e-3]
burst_lengths: [126e-6, 366e-6]
needs_evidence: true
evidence:  # the access code ends in a Barker code and a trailer, and the header then sends each bit three times
  - symbol_rates: [1M]
    deviation: [80k, 260k]
    differential: true
    place: [55, 85]
    sync: ['0010111111x00x00x00x00x00x00x00x00x00x00x00x00x00x00x00x00x00x00']
colour: '#40c4ff'
