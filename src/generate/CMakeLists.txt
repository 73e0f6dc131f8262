skep_folder(generate)
