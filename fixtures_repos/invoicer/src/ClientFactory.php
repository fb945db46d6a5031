<?php

class ClientFactory
{
    public function make(array $row): Client
    {
        return new Client($row['email'], $row['id']);
    }
}
