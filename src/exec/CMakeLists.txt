skep_folder(exec)
