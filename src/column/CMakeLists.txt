skep_folder(column)
