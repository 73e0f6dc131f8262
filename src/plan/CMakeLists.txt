skep_folder(plan)
