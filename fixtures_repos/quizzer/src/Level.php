<?php

enum Level: string
{
    case Easy = 'easy';
    case Hard = 'hard';
}
