description: ATSC 1.0 television, an 8-VSB with a pilot at its lower edge
bands: [[54M, 88M], [174M, 216M], [470M, 608M]]
decoder: GNU Radio's gr-dtv
bandwidth: [4.3M, 6.5M]
duration: [0.02, 1e9]
lowest_rate: 5.9M
hangover: 0.01
fills_band: true
colour: '#b39ddb'
