# Cells of 1.4 to 20 MHz, and handsets, which may send one resource block.
bandwidth: [140k, 21M]
duration: [6e-5, 1e9]
lowest_rate: 900k
repeat_gap: 0.012
colour: '#ffb74d'
