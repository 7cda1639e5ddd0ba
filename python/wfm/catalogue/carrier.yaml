description: A bare carrier, such as a spur, an oscillator's leakage or the receiver's DC offset
colour: '#9e9e9e'
