description: Analogue video, in AM from television transmitters and in FM from cameras and drones
parent: am
other_families: [fm]
bands: [[47M, 88M], [174M, 230M], [470M, 862M], [1080M, 1360M], [2370M, 2510M], [5645M, 5945M]]
decoder: SDRangel
bandwidth: [0, 25M]  # most of an AM picture's power is in its carrier
duration: [4e-3, 1e9]
lowest_rate: 1.9M
hangover: 0.01
tried_on_air: true
evidence:  # the line rates of 625 and 525 lines
  - {tones: [15625, 15734.27], demodulate: amplitude, harmonics: 5}
  - {tones: [15625, 15734.27], family: fm, harmonics: 5}
colour: '#f48fb1'
