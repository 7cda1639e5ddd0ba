# IEEE 802.11 a, b, g, n and ax. Packets may follow each other without a visible gap, so there is no longest.
bandwidth: [6M, 170M]
duration: [1.6e-5, 1e9]
lowest_rate: 4M
colour: '#4fc3f7'
