description: DVB-T and DVB-T2 television, in channels of 5 to 8 MHz
parent: ofdm
bands: [[174M, 230M], [470M, 790M]]
decoder: GNU Radio's gr-dtv
bandwidth: [4M, 8.5M]
duration: [0.02, 1e9]
lowest_rate: 900k
hangover: 0.01
fills_band: true
tried_on_air: true
evidence:  # 2k, 4k, 8k, 16k and 32k carriers, in 8, 7 and 6 MHz
  - subcarrier_spacings: [4464.29, 2232.14, 1116.07, 558.04, 279.02, 3906.25, 1953.13, 976.56, 488.28, 244.14,
                          3348.21, 1674.11, 837.05, 418.53, 209.26]
colour: '#ba9cff'
