skep_folder(sketch)
