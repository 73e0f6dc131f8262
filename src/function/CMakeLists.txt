skep_folder(function)
