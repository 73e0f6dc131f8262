skep_folder(base)
