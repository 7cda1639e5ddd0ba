description: LTE (4G) cells of 1.4 to 20 MHz, and handsets
parent: ofdm
bands: [[617M, 960M], [1427M, 1518M], [1710M, 2200M], [2300M, 2400M], [2496M, 2690M], [3400M, 3800M]]
decoder: LTE-Cell-Scanner or srsRAN
bandwidth: [140k, 21M]  # a handset may send one resource block
duration: [6e-5, 1e9]
burst_lengths: [71e-6, 1e-3, 2e-3, 3e-3, 4e-3]
lowest_rate: 900k
subcarrier_spacings: [15k]
hangover: 0.005
fills_band: true
repeat_gap: 0.012
tried_on_air: true
colour: '#ffb74d'
