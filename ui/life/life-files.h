/* The dialogs that open and save the Life tab's board. */
#pragma once

#include "lab-page.h"

/* `page` is a LifePage. */
void life_files_open(LabPage *page);
void life_files_save(LabPage *page);

/* Saves, and then opens what was saved, to show whether the format keeps everything. */
void life_files_save_and_reopen(LabPage *page);
