<?php

class Client
{
    public function __construct(public int $id, public string $email)
    {
    }
}
