id: wfm_pi_mlp
label: WFM PI-MLP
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
- id: patches
  label: Input
  dtype: bool
  default: 'False'
  options: ['False', 'True']
  option_labels: [Windows, Patches]
- id: scores
  label: Output Scores
  dtype: bool
  default: 'True'
  hide: part
- id: embeddings
  label: Output Embeddings
  dtype: bool
  default: 'False'
  hide: part
- id: embedding_length
  label: Embedding Length
  dtype: int
  default: '64'
  hide: ${ 'part' if model == 'file' and embeddings else 'all' }
- id: probabilities
  label: Output Probabilities
  dtype: bool
  default: 'False'
  hide: part
- id: label_count
  label: Labels, with Unknown
  dtype: int
  default: '26'
  hide: ${ 'part' if model == 'file' and probabilities else 'all' }
- id: samp_rate
  label: Sample Rate (Hz)
  dtype: real
  default: '0'
  category: Without a Vectorizer
  hide: ${ 'none' if samp_rate else 'part' }
- id: center_freq
  label: Center Frequency (Hz)
  dtype: real
  default: '0'
  category: Without a Vectorizer
  hide: ${ 'none' if center_freq else 'part' }
- id: provider
  label: Execution Provider
  dtype: string
  default: cpu
  options: [cpu, cuda, tensorrt]
  option_labels: [CPU, CUDA, TensorRT]
  category: Advanced
  hide: part

inputs:
- domain: stream
  dtype: complex
  vlen: >-
    ${ (((window - patch) // max(stride, 1) + 1) * patch if patches else window) if model == 'file'
    else {'paper': (4096, 16000), 'modulation': (128, 240)}.get(model, (4096, 4096))[bool(patches)] }

outputs:
- label: scores
  domain: stream
  dtype: float
  vlen: 256
  hide: ${ not scores }
- label: embedding
  domain: stream
  dtype: float
  vlen: '${ embedding_length if model == ''file'' else {''paper'': 128, ''modulation'': 68}.get(model, 64) }'
  hide: ${ not embeddings }
- label: probabilities
  domain: stream
  dtype: float
  vlen: >-
    ${ label_count if model == 'file'
    else {'technology': 26, 'short-range': 8, 'long-range': 8, 'modulation': 13, 'paper': 10}[model] }
  hide: ${ not probabilities }

asserts:
- ${ model != 'file' or __import__('os').path.isfile(__import__('os').path.expanduser(model_file)) }
- ${ scores or embeddings or probabilities }
- ${ samp_rate == 0 or 1 <= samp_rate <= 1e12 }

templates:
  imports: |-
    from gnuradio import blocks
    from gnuradio import wfm
  # Companion keeps the numbers of hidden ports, so one that comes before a port in use gets a null sink.
  make: |-
    wfm.pi_mlp(
        ${ model_file if model == 'file' else repr(str(model)) },
        embeddings=${embeddings} or ${probabilities},
        provider=${provider},
        patches=${patches},
        probabilities=${probabilities},
        samp_rate=${samp_rate},
        center_freq=${center_freq},
    )
    if not ${scores}:
        self.connect((self.${id}, 0), blocks.null_sink(4 * self.${id}.score_length))
    if ${probabilities} and not ${embeddings}:
        self.connect((self.${id}, 1), blocks.null_sink(4 * self.${id}.embedding_length))
  callbacks:
  - set_samp_rate(${samp_rate})
  - set_center_freq(${center_freq})

documentation: |
  Normalises each window and runs the network on its patches. All three blocks must be set to the
  same model, and Input as WFM Patch Vectorizer's Output.

  A stock Stream to Vector can feed it too. Then give the Sample Rate here; 0 is unknown. Only WFM
  Patch Vectorizer follows a radio's retunes and overflows.

  Each output has a vector for each window.
  scores: for WFM Classifier.
  embedding: what the encoder makes of the window.
  probabilities: of each label in the order that `wfm info` prints, and last of unknown.

file_format: 1
