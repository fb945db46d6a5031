<?php

return [
    'title' => 'Gallery',
    'disk' => 'locale',
];
