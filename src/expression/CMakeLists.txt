skep_folder(expression)
