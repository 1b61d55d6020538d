description: Molecular biology. Type and role names are those of the BioNLP 2011 GENIA task (Kim, Wang, Takagi and Yonezawa).
types:
  Gene_expression:
    description: A gene is expressed, or its protein is produced.
    roles:
      theme: the gene or protein that is expressed
  Transcription:
    description: A gene is copied into RNA.
    roles:
      theme: the gene that is transcribed
  Protein_catabolism:
    description: A protein is broken down or degraded.
    roles:
      theme: the protein that is broken down
  Phosphorylation:
    description: A phosphate group is added to a protein.
    roles:
      theme: the protein that is phosphorylated
      site: the residue or region that gets the phosphate
  Localization:
    description: A protein moves to, is found in or is secreted from a part of the cell.
    roles:
      theme: the protein that moves or is located
      atloc: the compartment that the protein is in
      toloc: the compartment that the protein moves to
  Binding:
    description: A protein physically binds to or associates with another protein or with DNA.
    roles:
      theme: the first protein or gene that binds
      theme2: the second protein or gene that binds
      theme3: the third protein or gene that binds
      theme4: the fourth protein or gene that binds
      site: the region of the first that takes part
      site2: the region of the second that takes part
  Regulation:
    description: Something controls or affects a gene, protein or process, in a direction that is not stated.
    roles: &regulation
      theme: the gene, protein or process that is affected
      cause: the protein or process that has the effect
      site: the region of the theme that is affected
      csite: the region of the cause that has the effect
  Positive_regulation:
    description: Something activates, induces or increases a gene, protein or process.
    roles: *regulation
  Negative_regulation:
    description: Something inhibits, blocks or decreases a gene, protein or process.
    roles: *regulation
