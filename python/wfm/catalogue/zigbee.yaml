# IEEE 802.15.4 at 2.4 GHz: 2 Mchip/s, and 0.35 to 4.3 ms a frame.
bandwidth: [1M, 3M]
duration: [2.5e-4, 0.02]
lowest_rate: 1.9M
colour: '#fff176'
