id: wfm_patch_vectorizer
label: WFM Patch Vectorizer
category: '[WFM]'
flags: [python]

parameters:
- id: model
  label: Model
  dtype: enum
  options: [technology, short-range, long-range, modulation, paper, file]
  option_labels: [Technology, Short-range, Long-range, Modulation, Paper, From a file]
- id: model_file
  label: Model File
  dtype: file_open
  default: ''
  hide: ${ 'none' if model == 'file' else 'all' }
- id: window
  label: Window (samples)
  dtype: int
  default: '4096'
  hide: ${ 'part' if model == 'file' else 'all' }
- id: patch
  label: Patch (samples)
  dtype: int
  default: '256'
  hide: ${ 'part' if model == 'file' and patches else 'all' }
- id: stride
  label: Stride (samples)
  dtype: int
  default: '256'
  hide: ${ 'part' if model == 'file' and patches else 'all' }
- id: technology_sizes
  label: Window, Patch, Stride
  dtype: enum
  options: ['4096, 256, 256']
  hide: ${ 'none' if model in ('technology', 'short-range', 'long-range') else 'all' }
- id: paper_sizes
  label: Window, Patch, Stride
  dtype: enum
  options: ['4096, 128, 32']
  hide: ${ 'none' if model == 'paper' else 'all' }
- id: modulation_sizes
  label: Window, Patch, Stride
  dtype: enum
  options: ['128, 16, 8']
  hide: ${ 'none' if model == 'modulation' else 'all' }
- id: patches
  label: Output
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: [Windows, Patches]
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: samp_rate
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if center_freq else 'part' }
- id: settling
  label: Settling Time (s)
  dtype: raw
  default: None
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex

outputs:
- domain: stream
  dtype: complex
  vlen: >-
    ${ (((window - patch) // max(stride, 1) + 1) * patch if patches else window) if model == 'file'
    else {'paper': (4096, 16000), 'modulation': (128, 240)}.get(model, (4096, 4096))[bool(patches)] }

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }
- ${ settling is None or settling >= 0 }

templates:
  imports: from gnuradio import wfm
  make: |-
    wfm.patch_vectorizer(
        ${ model_file if model == 'file' else repr(str(model)) },
        samp_rate=${samp_rate},
        center_freq=${center_freq},
        settling=${settling},
        patches=${patches},
    )
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})

documentation: |
  Cuts the stream into the model's windows, for WFM PI-MLP. All three blocks must be set to the
  same model. For a model file, `wfm info` prints the window, the patch and the stride. The Paper
  model's windows are resampled to the nearest of its rates: 1, 10 or 20 MS/s.

  Output: one vector for each window. It holds the window's samples, or all of its patches one
  after another. A Vector to Stream with the patch as its Vector Length gives them one by one.

  Sample Rate: 0 if it is unknown. Center Frequency: 0 if it is unknown. The rx_rate, rx_freq and
  rx_time tags of a radio override both. Settling Time: how much is skipped after a retune; None
  allows for what the driver of a USRP, an RTL-SDR or a HackRF still holds of the old frequency.

file_format: 1
