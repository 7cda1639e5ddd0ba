# A bare carrier: a spur, an oscillator's leakage or the receiver's DC offset.
is_family: true
colour: '#9e9e9e'
