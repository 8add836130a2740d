# micromamba create --file environment.yml && micromamba run --name misclass snakemake --cores all
name: misclass
channels:
  - conda-forge
dependencies:
  - python >=3.15
  - pip
  - pip:
      - --requirement requirements.txt
      - --editable .
