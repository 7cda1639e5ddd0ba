# IEEE 802.15.4g: FSK from 50 kbaud, and OFDM of 156 to 1094 kHz.
bandwidth: [35k, 1.4M]
duration: [2.5e-4, 1]
lowest_rate: 130k
colour: '#c5e1a5'
